"""Judges: each gives every object of a scene its chance of fitting a description.

A judge is a function of the scene and the description, as a user's `judge=` is. It returns None
for words that it cannot judge.
"""
