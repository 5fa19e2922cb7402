"""Long checks, each a command of its own. The tests run them briefly."""
