"""Which item a customer sends back, and what they want for it."""
