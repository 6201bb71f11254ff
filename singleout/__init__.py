"""Which object does a phrase mean, and does the phrase single it out?"""
