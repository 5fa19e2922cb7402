"""What a box keeps on disk: the journal, its backup and the pictures."""
