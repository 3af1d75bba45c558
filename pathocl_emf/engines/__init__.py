"""What writes OCL: an endpoint, a local language model, or typed synthesis."""
