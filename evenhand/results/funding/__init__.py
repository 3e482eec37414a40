"""Prizes that are a sum of money: the line, the panel's decision and the lottery."""
