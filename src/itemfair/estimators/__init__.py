"""The methods as scikit-learn estimators that keep your ids."""
