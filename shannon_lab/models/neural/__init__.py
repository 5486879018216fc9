"""`hf:NAME_OR_FOLDER`: a causal language model over tokens, turned into a predictor of symbols."""
