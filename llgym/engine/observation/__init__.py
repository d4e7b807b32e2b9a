"""What a player may know, as bytes."""
