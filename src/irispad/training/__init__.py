"""The recipe for both networks. Nothing else imports PyTorch."""
