"""The three ways of fitting a plane to points."""
