"""The board in a browser, which the site and the replay page share."""
