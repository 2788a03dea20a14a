"""The one adapter between Blender's meshes and `core`'s arrays."""
