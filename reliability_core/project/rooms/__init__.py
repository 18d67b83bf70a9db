"""Between a study and its rooms: what is asked, and what the votes become."""
