"""Human language: which one a page is in, and how its text falls into words."""
