"""What can be asked beyond a count, each as a thin layer over searches."""
