"""Cameras, buttons, the dice roller, displays, lights and the buzzer. Knows no backgammon."""

FRAMES_A_SECOND = 10
