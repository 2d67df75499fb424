"""What any program needs: errors, limits, files, cancelling, bit sets and text."""
