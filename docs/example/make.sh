#!/bin/sh
# Makes the sample project of the manual: a made-up shop, with code, a document, commits and beads.
#
#   docs/example/make.sh DIRECTORY
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
mkdir "${1:?usage: docs/example/make.sh DIRECTORY}"
cd "$1"

# Without your git settings, the commits have the hashes that the manual shows.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=agent-1 GIT_AUTHOR_EMAIL=agent-1@example.com
export GIT_COMMITTER_NAME=agent-1 GIT_COMMITTER_EMAIL=agent-1@example.com

# commit DAY MESSAGE
commit() {
	git add -A
	GIT_AUTHOR_DATE=$1T16:30:00Z GIT_COMMITTER_DATE=$1T16:30:00Z git commit -q -m "$2"
}

git init -q -b main
mkdir pay docs .beads

cat >pay/charge.go <<'END'
package pay

const maxAttempts = 3

// ChargeCard takes payment for an order.
func ChargeCard(order Order) error {
	return gateway.Post("/charges", order, maxAttempts)
}
END
commit 2026-02-02 "Charge cards through the gateway"

sed 's/maxAttempts = 3/maxAttempts = 1/' pay/charge.go >edited
mv edited pay/charge.go
commit 2026-03-06 "Send each charge once (shop-4k2)

The gateway can time out after it has taken the money, so retries are off."

cat >docs/retries.md <<'END'
# Decision: no retries without a key

We turn off retries for any call that moves money, until it sends an idempotency key.
END
commit 2026-03-09 "Record the decision"

cat >pay/key.go <<'END'
package pay

// idempotencyKey names one attempt to pay for an order.
func idempotencyKey(order Order) string {
	return order.ID + "/" + order.Attempt
}
END
commit 2026-03-19 "Derive the idempotency key (shop-7fq)"

cp "$here/issues.jsonl" .beads
commit 2026-03-20 "Export the beads"
