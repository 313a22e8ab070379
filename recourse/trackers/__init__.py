"""Where Rasa keeps its trackers by default. Nothing here needs rasa-pro."""
