"""What a backtest needs: hiding part of a sample, and testing its order for drift."""
