"""What the table's and the club's web servers share."""
