"""From a picture to a reading: checkers on each point, with confidence, and hands."""

import os

# ONNX Runtime would otherwise report its use to its makers. It reads this when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
