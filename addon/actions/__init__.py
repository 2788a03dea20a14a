"""What each operator does: read its options, call `core`, write through `meshes`, and say what happened."""
