"""Messages from the organizers, on people's pages and phones and by mail."""
