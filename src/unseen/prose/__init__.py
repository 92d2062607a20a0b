"""Every sentence that answers a question."""
