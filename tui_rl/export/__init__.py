"""Files for other programs: tables, figures and the course report."""
