"""The sample project and its scripted agent."""
