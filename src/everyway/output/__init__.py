"""Files of pictures: SVG and PNG sheets, the web page, booklets, plots and trees."""
