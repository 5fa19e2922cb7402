"""A recorded match on a page: its replay, review, video and analysis."""
