"""What the viewport's tools work out."""
