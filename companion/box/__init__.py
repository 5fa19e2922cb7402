"""The running table: its loop, devices, recovery, doctor and link to the club."""
