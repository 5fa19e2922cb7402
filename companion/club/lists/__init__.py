"""Lists of members as clubs keep them: text files and workbooks, in any layout."""
