"""Pictures of scenes and food webs."""
