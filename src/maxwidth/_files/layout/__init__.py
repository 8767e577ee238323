"""Tell the rows of data from the header, the titles and the footer."""
