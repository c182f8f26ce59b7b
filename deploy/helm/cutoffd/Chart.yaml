apiVersion: v2
name: cutoffd
description: Watches a fraud model's scores, labels and thresholds
version: 0.1.0
appVersion: 0.1.0
