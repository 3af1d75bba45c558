"""What `pathocl score` shows: tables, data files, plots and the HTML page."""
