"""Referring expressions: parse them, evaluate them, search for them and put them into English."""
