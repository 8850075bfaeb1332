"""HTTP: reading requests, calling `games`, and writing replies and the OpenAPI document."""
