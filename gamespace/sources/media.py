"""The kinds of file that a model or a scene may name, but that shape no floor."""

MEDIA = (
    *(".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".dds", ".ktx", ".ktx2", ".exr", ".hdr"),
    *(".svg", ".wav", ".ogg", ".mp3", ".ogv", ".ttf", ".otf", ".lmbake"),
)
