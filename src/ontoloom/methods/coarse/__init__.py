"""What the methods that learn from relation types alone share: `types`, `seq2seq`, `cnn` and `rnn`."""
