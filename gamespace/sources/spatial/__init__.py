"""What the 3D sources share: model files, their axes, and surfaces painted onto storeys."""
