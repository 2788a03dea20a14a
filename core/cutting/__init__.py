"""From the one classification of vertices to capped parts."""
