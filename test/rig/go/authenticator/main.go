// Command authenticator shows what aws-iam-authenticator loads from aws-auth data.
//
// It reads a JSON array of {"key", "text"} documents on standard input and
// writes a JSON array with one result for each.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"

	"github.com/sirupsen/logrus"
	"sigs.k8s.io/aws-iam-authenticator/pkg/mapper/configmap"
)

type document struct {
	Key  string `json:"key"`
	Text string `json:"text"`
}

type mapping struct {
	ARN      string   `json:"arn"`
	Username string   `json:"username"`
	Groups   []string `json:"groups"`
}

type result struct {
	Items []any  `json:"items"`
	Error string `json:"error"`
}

func load(doc document) result {
	users, roles, accounts, err := configmap.ParseMap(map[string]string{doc.Key: doc.Text})
	loaded := result{Items: []any{}}
	if err != nil {
		loaded.Error = err.Error()
	}
	for _, user := range users {
		loaded.Items = append(loaded.Items, mapping{user.UserARN, user.Username, append([]string{}, user.Groups...)})
	}
	for _, role := range roles {
		// An sso item matches nobody unless an alpha feature is switched on.
		if role.SSO == nil {
			loaded.Items = append(loaded.Items, mapping{role.RoleARN, role.Username, append([]string{}, role.Groups...)})
		}
	}
	for _, account := range accounts {
		loaded.Items = append(loaded.Items, account)
	}
	return loaded
}

func main() {
	logrus.SetOutput(io.Discard)
	var documents []document
	if err := json.NewDecoder(os.Stdin).Decode(&documents); err != nil {
		log.Fatal(err)
	}
	results := make([]result, len(documents))
	for i, doc := range documents {
		results[i] = load(doc)
	}
	if err := json.NewEncoder(os.Stdout).Encode(results); err != nil {
		log.Fatal(err)
	}
}
