"""Finding the best line by walking downhill."""
