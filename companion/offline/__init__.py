"""The same referee, fed from files: replaying a recording and transcribing a video."""
