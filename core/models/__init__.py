"""Language models on this machine: downloading them, and running them away from the screen."""
