"""The Kafka runtime: Faust agents over the stage functions, and clients to feed and read them."""
