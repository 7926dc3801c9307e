Attribute VB_Name = "Rules"
' One generation of Life: read the board, pad it, count each cell's neighbours, and write it back.
'
' A grid holds 1 for a live cell and 0 for a dead one, in rows and columns that count from 1.
' It has a spare line on each of its four sides, so that a cell at the edge has eight neighbours too.
Option Explicit
Option Private Module

' Board.ReadFrom has read the cells into Board.Live.
Public Sub Advance()
    Dim grid As Variant, edges As String

    edges = Panel.ChosenEdges()
    grid = Board.Live
    Pad grid, (edges = "x" Or edges = "both"), (edges = "y" Or edges = "both")
    grid = NextGrid(grid, Panel.ChosenRule())
    Board.WriteBack grid, Board.AgesOf(grid, 1), Following(Board.Generation), Board.Start
End Sub

' The spare lines stay dead, unless two edges join. Then each of them is a copy of the opposite edge.
Private Sub Pad(ByRef grid As Variant, ByVal leftJoinsRight As Boolean, ByVal topJoinsBottom As Boolean)
    Dim r As Long, c As Long

    If leftJoinsRight Then
        For r = 1 To Board.RowCount
            grid(r, 0) = grid(r, Board.ColumnCount)
            grid(r, Board.ColumnCount + 1) = grid(r, 1)
        Next r
    End If
    If topJoinsBottom Then
        For c = 0 To Board.ColumnCount + 1
            grid(0, c) = grid(Board.RowCount, c)
            grid(Board.RowCount + 1, c) = grid(1, c)
        Next c
    End If
End Sub

' A cell and its neighbours are three columns of three. Moving one cell to the right, two of those
' columns stay the same, so only the third is added up afresh.
Private Function NextGrid(ByRef grid As Variant, ByVal rule As String) As Variant
    Dim result As Variant, outcome As Variant, here As Long, above As Long, below As Long
    Dim r As Long, c As Long, leftSum As Long, middleSum As Long, rightSum As Long

    result = Board.DeadGrid()
    outcome = Outcomes(rule)
    For r = 1 To Board.RowCount
        above = r - 1
        below = r + 1
        middleSum = grid(above, 0) + grid(r, 0) + grid(below, 0)
        rightSum = grid(above, 1) + grid(r, 1) + grid(below, 1)
        For c = 1 To Board.ColumnCount
            leftSum = middleSum
            middleSum = rightSum
            rightSum = grid(above, c + 1) + grid(r, c + 1) + grid(below, c + 1)
            here = grid(r, c)
            result(r, c) = outcome(here, leftSum + middleSum + rightSum - here)
        Next c
    Next r
    NextGrid = result
End Function

' What a dead cell (0) and a live one (1) become, for each number of live neighbours.
' The rule B3/S23 says that a dead cell is born with 3, and that a live one survives with 2 or 3.
Private Function Outcomes(ByVal rule As String) As Variant
    Dim table(0 To 1, 0 To 8) As Long, halves As Variant, neighbours As Long

    halves = Split(rule, "/")
    For neighbours = 0 To 8
        If InStr(halves(0), CStr(neighbours)) > 0 Then table(0, neighbours) = 1
        If InStr(halves(1), CStr(neighbours)) > 0 Then table(1, neighbours) = 1
    Next neighbours
    Outcomes = table
End Function

' Whether nothing is alive, and nothing can be born.
Public Function HasDiedOut() As Boolean
    Dim r As Long, c As Long, table As Variant

    For r = 1 To Board.RowCount
        For c = 1 To Board.ColumnCount
            If Board.Live(r, c) = 1 Then Exit Function
        Next c
    Next r
    table = Outcomes(Panel.ChosenRule())
    HasDiedOut = (table(0, 0) = 0)
End Function

' Adds 1 to a number in digits. A generation is kept as text, because it can be too long for a number.
Private Function Following(ByVal digits As String) As String
    If digits = "" Then
        Following = "1"
    ElseIf Right$(digits, 1) = "9" Then
        Following = Following(Left$(digits, Len(digits) - 1)) & "0"
    Else
        Following = Left$(digits, Len(digits) - 1) & CStr(CLng(Right$(digits, 1)) + 1)
    End If
End Function
