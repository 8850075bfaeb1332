"""What users can do. Each use case takes the service and a credential, and returns only what the caller may see."""
