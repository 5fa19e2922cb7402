"""The installed box in a virtual machine."""
