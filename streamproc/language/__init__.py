"""English and German number words and set phrases, which the stages share."""
