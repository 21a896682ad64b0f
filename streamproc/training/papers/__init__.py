"""The methods of the three papers that the project rests on."""
